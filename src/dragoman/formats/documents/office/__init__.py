"""What Word, PowerPoint and Excel files are made of (Office Open XML, Transitional and Strict)."""
