"""The feedback page: one file that works offline and holds nothing hidden."""

from .exporter import FeedbackExporter

__all__ = ["FeedbackExporter"]  # Courses' configs name it here.
