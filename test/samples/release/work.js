/* exported run */
function run() {
  let product = 1;
  for (let n = 0; n < 20000; n++) product = Math.imul(product, 3) + n;
  return product;
}
