"""What joins a table to its desk: tickets, MQTT, and results not yet delivered."""
