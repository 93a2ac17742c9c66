"""Word (.docx), read from its XML so that merged cells keep their extents."""
