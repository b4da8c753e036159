* multiagent MPS, format 1. Each x column is how often a rate fires.
* x0 buy
* floor0 gold
* floor1 egg
NAME multiagent FREE
ROWS
 N cost
 L floor0
 L floor1
COLUMNS
 MARKER 'MARKER' 'INTORG'
 x0 cost 1
 x0 floor0 3
 x0 floor1 -1
 MARKER 'MARKER' 'INTEND'
RHS
 rhs floor0 9
 rhs floor1 -2
BOUNDS
 UP bound x0 2
ENDATA
