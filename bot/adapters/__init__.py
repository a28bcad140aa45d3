"""Platform input becomes an Event, and a Screen becomes platform messages."""
