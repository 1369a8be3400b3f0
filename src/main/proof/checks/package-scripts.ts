import { z } from 'zod';

const manifestSchema = z.object({ scripts: z.record(z.string(), z.unknown()) });

/** The scripts of a package.json, less the placeholder that `npm init` writes. None if it cannot be read. */
export function packageScripts(text: string | null): Map<string, string> {
  try {
    const { scripts } = manifestSchema.parse(JSON.parse(text?.trim() ?? ''));
    return new Map(
      Object.entries(scripts).flatMap(([name, body]) =>
        typeof body === 'string' && !body.startsWith('echo "Error: no test specified"') ? [[name, body]] : [],
      ),
    );
  } catch {
    return new Map();
  }
}
