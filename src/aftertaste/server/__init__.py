"""The web app and the HTTP API. They read a workspace and never change it."""
