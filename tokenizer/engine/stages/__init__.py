"""What happens before and after the model, with a module for each family of stages."""
