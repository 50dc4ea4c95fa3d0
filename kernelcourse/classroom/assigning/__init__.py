"""From a plan and a roster to what students are given."""
