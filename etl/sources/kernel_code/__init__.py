"""What is known of a kernel's code: its binary, and the lines and instructions in its charts."""
