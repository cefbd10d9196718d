"""What each curve measures, in which unit and on which matrix."""
