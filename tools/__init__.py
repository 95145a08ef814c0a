"""What people touch: the commands, reports, Kibana objects, the demo."""
