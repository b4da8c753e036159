Model status
Optimal

# Primal solution values
Feasible
Objective 8
Objective_bound 8
MIP_rel_gap 0
# Columns -4 sparse
x0 1 0
x1 4 1
added4 1 3
fired1 1 4
