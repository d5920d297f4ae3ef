// Tells from a file's name what a solution wants with it. The twin of this file is `src/stress/solution/names.rs`.

export const INPUT_FILE = "input.txt";

const DATA_EXTENSION = /\.(txt|in|inp|input|dat|data|text|csv|out|test|example)$/i;
/** Those of code, settings, caches and pictures. */
const OTHER_EXTENSION = /\.(pyc?|[cm]?js|ts|so|json|toml|ya?ml|xml|ini|cfg|conf|pkl|pickle|db|png|jpg|gif|html)$/i;
const SYSTEM_FOLDER = /^\/(dev|proc|sys|etc|lib|usr\/share)\//;

function fileName(name: string): string {
  return name.replace(/^.*[\\/]/, "");
}

export function hasDataExtension(name: string): boolean {
  return DATA_EXTENSION.test(name);
}

/** Whether a file that is opened by this name may be one of data, and is not a library's. */
export function mayBeData(name: string): boolean {
  // Python's own code has file names such as `<string>`.
  return /^[^.<]/.test(fileName(name)) && !OTHER_EXTENSION.test(name) && !SYSTEM_FOLDER.test(name);
}

export function isOutput(name: string): boolean {
  return /output|(?<!\p{L})(out|answer|ans|result)(?!\p{L})/iu.test(fileName(name));
}
