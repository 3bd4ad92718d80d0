export const GOOD_CRONS = [
  "0 7 * * MON-FRI",
  "0,30 07 * * monday",
  "5/15 * * jan-mar *",
  "*/60 */24 * * *",
  "0 7 * * 5-7",
  "0 7 1-31 * 0",
  "0 7 29 2 *",
  "0  7\t*/2 * *",
  "@daily",
];
