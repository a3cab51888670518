"""Has several models label scenarios. It is a diagnostic, and never changes a score."""
