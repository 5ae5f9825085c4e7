# boolnet.R NETWORKS.csv STEM: compares each row with STEM-ROW.bnet and STEM-ROW.sbml on random states.
library(BoolNet)
arguments <- commandArgs(trailingOnly = TRUE)
networks <- read.csv(arguments[1], check.names = FALSE)
networks$size <- NULL
set.seed(1)

successor <- function(terms, state) {
  parts <- strsplit(terms, "<-", fixed = TRUE)
  targets <- sapply(parts, `[`, 1)
  true <- sapply(strsplit(sapply(parts, `[`, 2), "+", fixed = TRUE), function(literals) {
    all(state[sub("^!", "", literals)] == !startsWith(literals, "!"))
  })
  state[unique(targets)] <- unique(targets) %in% targets[true]
  state
}

for (row in seq_len(nrow(networks))) {
  stem <- paste0(arguments[2], "-", row - 1)
  bnet <- loadNetwork(paste0(stem, ".bnet"))
  sbml <- loadSBML(paste0(stem, ".sbml"))
  nodes <- bnet$genes
  for (line in grep("^# boolfit name: ", readLines(paste0(stem, ".bnet")), value = TRUE)) {
    pair <- strsplit(sub("^# boolfit name: ", "", line), " = ", fixed = TRUE)[[1]]
    nodes[bnet$genes == pair[1]] <- pair[2]
  }
  for (trial in 1:200) {
    state <- setNames(sample(0:1, length(nodes), replace = TRUE), nodes)
    expected <- successor(names(networks)[networks[row, ] == 1], state)
    for (model in list(bnet, sbml)) stopifnot(stateTransition(model, unname(state)) == expected)
  }
}
