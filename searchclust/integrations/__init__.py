"""Takes documents as other Python libraries hold them, and imports those libraries on demand."""
