// The entry of the worker that runs JavaScript.

import { JavaScript } from "./javascript/runtime";
import { serve } from "./worker";

serve(() => new JavaScript());
