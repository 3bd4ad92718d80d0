/** A story as a digest stores it. All of its text is plain, with a blank line between paragraphs. */
export interface ToldStory {
  title: string;
  summary: string;
  /** The title of the podcast's section that it is told under. */
  section: string | null;
  url: string | null;
  publishers: Publisher[];
  articleIds: string[];
}

export interface Publisher {
  name: string;
  url: string | null;
}

/** How a model put a summary, an intro or an outro. It is used for as long as nobody edits that `text`. */
export interface Rendering {
  text: string;
  markdown: string;
  /** The same story as a conversation. */
  turns?: Turn[];
}

export interface Turn {
  /** 0 or 1: the place of the speaker's voice in the podcast's `voices`. */
  host: number;
  text: string;
}

/** A stretch of the script that one host speaks about one story. It ends where the next starts. */
export interface Segment {
  start: number;
  /** The place of its story. Null for the opening and the closing. */
  story: number | null;
  host: number;
}

/** What the podcast was when the digest was written, so that an edit of a draft changes nothing else. */
export interface Layout {
  name: string;
  language: string | null;
  timezone: string | null;
  voices: string[] | null;
  renderings: Rendering[];
  /** Set when the digest is laid out. */
  segments?: Segment[];
}

/** The part of a digest that a reviewer can edit. */
export interface DigestContent {
  intro: string | null;
  stories: ToldStory[];
  outro: string | null;
}

/** All that a digest's text, HTML and script are made from. */
export interface Edition extends DigestContent {
  createdAt: Date;
  layout: Layout;
}
