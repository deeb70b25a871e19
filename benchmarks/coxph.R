# The clustered Cox fit of the table that benchmarks/cohort.py wrote. Prints what fits.py reads.
library(survival)

folder <- commandArgs(trailingOnly = TRUE)[1]
read <- function(name, size) {
  path <- file.path(folder, name)
  readBin(path, "integer", n = file.size(path) / size, size = size)
}
spells <- matrix(read("spells.i4", 4), ncol = 4, byrow = TRUE)
x <- matrix(as.double(read("dummies.u1", 1)), nrow = nrow(spells), byrow = TRUE)
invisible(gc())

time <- system.time(
  fit <- coxph(Surv(spells[, 2], spells[, 3], spells[, 4]) ~ x, cluster = spells[, 1])
)
listed <- function(values) paste(sprintf("%.12g", values), collapse = ", ")
cat(sprintf(
  '{"version": "%s", "seconds": %f, "coefficients": [%s], "errors": [%s]}\n',
  packageDescription("survival")$Version, time[["user.self"]] + time[["sys.self"]],
  listed(coef(fit)), listed(sqrt(diag(vcov(fit))))
))
