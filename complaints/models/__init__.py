from complaints.models.casework import Attachment, ClockChange, Draft, Entry, Word
from complaints.models.complaint import Complaint
from complaints.models.respondent import Respondent

__all__ = ["Attachment", "ClockChange", "Complaint", "Draft", "Entry", "Respondent", "Word"]
