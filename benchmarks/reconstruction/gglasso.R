# Solves the problems that lasso_path prints with gglasso, and compares time and objective:
#   lasso_path SERIES ORDER SERIES_LENGTH > problems.txt && Rscript gglasso.R problems.txt [EPS]
library(gglasso)

arguments <- commandArgs(trailingOnly = TRUE)
eps <- if (length(arguments) > 1) as.numeric(arguments[2]) else 1e-8
lines <- lapply(strsplit(readLines(arguments[1]), " "), as.numeric)
group <- rep(seq_along(lines[[2]]), lines[[2]])
x <- matrix(lines[[3]], ncol = length(group))

seconds <- 0
excess <- c()
for (first in seq(4, length(lines), by = 4)) {
  y <- lines[[first]]
  weights <- lines[[first + 1]]
  lambdas <- lines[[first + 2]]
  start <- Sys.time()
  # gglasso divides the squared error by the number of observations.
  fit <- gglasso(x, y, group, lambda = lambdas / length(y), pf = weights, intercept = FALSE, eps = eps)
  seconds <- seconds + as.numeric(Sys.time() - start, units = "secs")
  objective <- colSums((y - x %*% fit$beta)^2) / 2 + lambdas * colSums(weights * sqrt(rowsum(fit$beta^2, group)))
  excess <- c(excess, objective / lines[[first + 3]] - 1)
}
cat(sprintf("boolfit %.4f s, gglasso %.4f s: %.1f times as fast\n", lines[[1]], seconds, seconds / lines[[1]]))
cat(sprintf("gglasso's objective over boolfit's, less 1: from %.1e to %.1e\n", min(excess), max(excess)))
