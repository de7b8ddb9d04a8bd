// The package has no types. These are the two quantiles that we use.

declare module "jstat" {
  const jStat: {
    studentt: { inv(p: number, freedom: number): number };
    centralF: { inv(p: number, numerator: number, denominator: number): number };
  };
  export default jStat;
}
