"""What a design report states."""
