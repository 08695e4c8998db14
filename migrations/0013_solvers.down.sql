DO $$
BEGIN
    RAISE 'this migration cannot be undone; to go back, restore the backup that was taken before the upgrade';
END $$;
