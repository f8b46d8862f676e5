import picomatch from 'picomatch';

export interface TrackedFile {
  path: string;
  oid: string;
  size: number;
  executable: boolean;
}

export interface Unwanted {
  path: string;
  size: number;
  kind: 'compiled' | 'binary' | 'oversized';
}

export interface Hygiene {
  maxBytes: number;
  /** Globs of files that are meant to be there. */
  allow: readonly string[];
}

export const MEGABYTE = 1024 * 1024;
export const DEFAULT_HYGIENE: Hygiene = { maxBytes: 5 * MEGABYTE, allow: [] };

/** How many files are opened to see whether they are text. */
export const MOST_OPENED = 500;

const ending = (words: string): RegExp => new RegExp(`\\.(${words.replaceAll(' ', '|')})$`, 'i');

const COMPILED = ending('pyc pyo pyd so(\\.\\d+)* dll dylib exe class o');
const PACKED = ending('jar war whl egg zip tar tgz gz bz2 xz 7z rar deb rpm dmg iso apk msi');
const MEDIA = ending(
  'png jpe?g gif webp avif heic bmp tiff? ico icns svgz? woff2? ttf ttc otf eot pdf mp[34] m4a wav ogg webm mov docx xlsx pptx od[tsp]',
);
const SOURCE = ending(
  '[cm]?[jt]sx? json md txt ya?ml toml py go rs java kt rb php cs [ch] [ch]pp cc swift sh s?css html xml lock sql csv',
);
/** Tools that are meant to be committed, and inputs of tests. */
const CUSTOMARY =
  /(^|\/)((gradle|maven)-wrapper\.jar$|bun\.lockb$|\.yarn\/|(_*fixtures_*|test[-_]?data|tests?\/resources)\/)/i;

function isCompiled(path: string): boolean {
  return COMPILED.test(path) || /(^|\/)__pycache__\//.test(path);
}

/** A Git LFS pointer is three short lines. */
function mayBePointer({ size }: TrackedFile): boolean {
  return size >= 120 && size <= 200;
}

function suspects(files: readonly TrackedFile[], { allow }: Hygiene): TrackedFile[] {
  const allowed = picomatch([...allow], { dot: true });
  return files.filter(({ path }) => !allowed(path));
}

function isOrdinary({ path }: TrackedFile): boolean {
  return CUSTOMARY.test(path) || (!isCompiled(path) && (MEDIA.test(path) || SOURCE.test(path)));
}

/** The files whose names do not tell what they are, likeliest first: executables, then the largest. */
export function toOpen(files: readonly TrackedFile[], hygiene: Hygiene): TrackedFile[] {
  return suspects(files, hygiene)
    .filter((file) => !isOrdinary(file) && file.size > 0 && file.size <= hygiene.maxBytes)
    .filter((file) => mayBePointer(file) || !(isCompiled(file.path) || PACKED.test(file.path)))
    .sort((a, b) => Number(b.executable) - Number(a.executable) || b.size - a.size);
}

/** `binary` holds the ids of the opened files that are not text. The largest come first. */
export function unwantedFiles(
  files: readonly TrackedFile[],
  binary: ReadonlySet<string>,
  hygiene: Hygiene,
): Unwanted[] {
  const kindOf = (file: TrackedFile): Unwanted['kind'] | undefined => {
    const judged = !isOrdinary(file) && (binary.has(file.oid) || !mayBePointer(file));
    if (judged && isCompiled(file.path)) return 'compiled';
    if (file.size > hygiene.maxBytes) return 'oversized';
    return judged && (binary.has(file.oid) || PACKED.test(file.path)) ? 'binary' : undefined;
  };
  return suspects(files, hygiene)
    .flatMap((file) => {
      const kind = kindOf(file);
      return kind ? { path: file.path, size: file.size, kind } : [];
    })
    .sort((a, b) => b.size - a.size);
}

export function sizeText(bytes: number): string {
  return bytes < MEGABYTE ? `${Math.ceil(bytes / 1024)} KB` : `${Number((bytes / MEGABYTE).toFixed(1))} MB`;
}
