DELETE FROM sums_by_time; DELETE FROM sums_by_group; DELETE FROM sums_by_key;
