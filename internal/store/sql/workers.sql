-- name: record_heartbeat
INSERT INTO workers (
    id, version, memory_bytes, reserved_bytes, concurrency, largest_class, skills, pooled, blocked_lines,
    items_per_second
)
VALUES (
    @worker, @version, @memory_bytes, @reserved_bytes, @concurrency, @largest_class, @skills, @pooled,
    coalesce(@blocked_lines::jsonb, '[]'), @items_per_second
)
ON CONFLICT (id) DO UPDATE
SET reserved_bytes = excluded.reserved_bytes, blocked_lines = excluded.blocked_lines,
    items_per_second = excluded.items_per_second, heartbeat_at = now();

-- name: drop_worker
-- Forgets a worker, and any that have long been silent.
DELETE FROM workers WHERE id = @worker OR heartbeat_at < now() - interval '1 hour';

-- name: live_workers
SELECT id, version, memory_bytes, reserved_bytes, concurrency, items_per_second, skills, largest_class, blocked_lines
FROM workers
WHERE heartbeat_at > now() - interval '10 seconds'
ORDER BY id;
