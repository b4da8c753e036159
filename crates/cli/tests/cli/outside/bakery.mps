* multiagent MPS, format 1. Each x column is how often a rate fires.
* x0 light
* x1 bake
* x2 grill
* floor0 flour
* floor3 cold
* floor1 loaf
NAME multiagent FREE
ROWS
 N cost
 L floor0
 L floor3
 L floor1
 L guard3
 L guard4
 L guard5
COLUMNS
 MARKER 'MARKER' 'INTORG'
 x0 cost 4
 x0 floor3 1
 x0 guard3 -1
 x1 cost 1
 x1 floor0 2
 x1 floor1 -2
 x1 guard4 1
 x2 cost 3
 x2 floor0 1
 x2 floor1 -1
 added4 cost 0
 added4 guard3 1
 added4 guard5 -1
 fired1 cost 0
 fired1 guard4 -4
 fired1 guard5 1
 MARKER 'MARKER' 'INTEND'
RHS
 rhs floor0 12
 rhs floor3 1
 rhs floor1 -7
BOUNDS
 UP bound x0 1
 UP bound x1 4
 UP bound x2 7
 UP bound added4 1
 UP bound fired1 1
ENDATA
