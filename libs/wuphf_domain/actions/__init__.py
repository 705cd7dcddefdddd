"""What the office does in the company's other apps, and who must agree to it first."""
