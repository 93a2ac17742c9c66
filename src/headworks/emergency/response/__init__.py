"""Emergency response plans: reading them, and finding those that apply to an incident, with their levels."""
