"""What each page shows for a workspace's options. The page and the report both ask here."""
