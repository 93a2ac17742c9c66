"""The workbench: pages for people and an API for programs, both on the `Workspace`."""
