// Exports `run` from the component, and reports an exception in the trace.

import { run } from './agent.js';
import * as host from './host.js';

export const agent = {
  /** @param {import('inquest:plugin/types@1.1.0').CaseFile} caseFile */
  run(caseFile) {
    try {
      return run(caseFile, host);
    } catch (error) {
      // The stage's error has to be thrown as text. A capability's own is in `payload`.
      if (!(error instanceof Error)) throw String(error);
      if ('payload' in error) throw typeof error.payload === 'string' ? error.payload : JSON.stringify(error.payload);
      host.log.write('error', `${error}\n${error.stack}`);
      throw `it crashed: ${error}`;
    }
  },
};
