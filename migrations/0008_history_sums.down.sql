DELETE FROM sums_by_time; DELETE FROM sums_by_key;
