"""The live preview: a site held in memory, a watcher that rebuilds it, and a server."""
