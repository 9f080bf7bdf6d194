"""Small parts that know nothing of Shotseek."""
