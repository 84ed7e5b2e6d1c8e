"""What people are asked and what they answer (TWNERTC section 5): tasks, the review page, sheets and other tools."""
