// The package's main file also brings four other languages and a plugin that fetches files.
declare module "prismjs/components/prism-core.js" {
  import Prism from "prismjs";
  export default Prism;
}
declare module "prismjs/components/prism-python.js" {}
