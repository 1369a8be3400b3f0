import { z } from 'zod';
import { LIMITS } from './limits';

/** For a hint or a refusal. */
export const ATTACHMENT_LIMITS = `${LIMITS.attachments} files and ${LIMITS.attachmentBytes / 1e6} MB in all, with ${LIMITS.attachedTextBytes / 1e3} kB for each text file`;

export const TOO_MANY_ATTACHMENTS = `Too many files are attached. A goal takes ${ATTACHMENT_LIMITS}.`;

/** The type that counts is read from the content. */
export const givenAttachmentSchema = z.object({
  name: z.string().min(1).max(1_000),
  mime: z.string().max(200),
  url: z.string().regex(/^data:[^,]{0,300},/, 'An attachment is given as a data: URL.'),
});
export type GivenAttachment = z.infer<typeof givenAttachmentSchema>;

export const givenAttachmentsSchema = z
  .array(givenAttachmentSchema)
  .max(LIMITS.attachments, TOO_MANY_ATTACHMENTS);
