"""Acting in the company's other apps, through One or Composio."""
