"""What must not be published: paths, users, hosts, addresses and secrets."""
