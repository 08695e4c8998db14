DROP TABLE IF EXISTS results, blob_pieces, blobs, jobs;
