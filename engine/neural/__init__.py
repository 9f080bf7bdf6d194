"""The neural extra. Its networks run in a process of their own, which alone imports torch."""
