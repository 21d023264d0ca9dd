/** A hash of the site's files, and their paths. */
declare const RELEASE: string, FILES: string[];
