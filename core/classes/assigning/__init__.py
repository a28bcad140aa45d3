"""What hosts do with `/assign`: set work, move its deadline and withdraw it."""
