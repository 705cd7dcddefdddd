"""The one process that changes the wiki. It also answers reads, outside its queue of writes."""
