// The build reads these as text.

declare module "*.rules" {
  const text: string;
  export default text;
}

declare module "*.in" {
  const text: string;
  export default text;
}
