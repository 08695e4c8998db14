DROP TABLE IF EXISTS workers, items, slices, batches, deployment;
DROP SEQUENCE IF EXISTS single_index;
