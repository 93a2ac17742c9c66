"""PDF: from letters and lines on pages, back to paragraphs and tables."""
