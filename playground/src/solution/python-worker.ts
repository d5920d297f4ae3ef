// The entry of the worker that runs Python.

import { Python } from "./python/runtime";
import { serve } from "./worker";

serve(() => Python.load(new URL("pyodide/", import.meta.url)));
